-- The front end filters on the exchange standard's provenance code: W wild, G garden, U other.
create table accessions_new (
  number text primary key,
  taxon text not null,
  origin_code text not null check (origin_code in ('W', 'G', 'U')),
  grams real not null
);
insert into accessions_new
  select number, taxon, case when origin like 'wild%' then 'W' when origin like 'garden%' then 'G' else 'U' end, grams
  from accessions;
drop table accessions;
alter table accessions_new rename to accessions;
