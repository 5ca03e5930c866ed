alter table accessions add column origin text not null default '';
update accessions set origin = case origin_code when 'W' then 'wild' when 'G' then 'garden' else 'exchange' end;
alter table accessions drop column origin_code;
