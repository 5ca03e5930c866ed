create schema live;
create schema staging;
create table live.objects (accession_no text primary key, name text not null, gallery text not null);
create table live.labels (
  accession_no text references live.objects,
  language text,
  body text not null,
  edited_by text not null,
  edited_at timestamptz not null,
  primary key (accession_no, language)
);
create table staging.objects (like live.objects including all);
create table staging.labels (like live.labels including all);
create table cms_logins (login text primary key, site text not null, purpose text not null, last_seen date not null);
create table reloads (reloaded_at timestamptz not null default now());
insert into reloads values ('2024-11-05 10:02+00'), ('2025-03-12 16:45+00');
insert into cms_logins values
  ('curatorial', 'live', 'Labels', '2025-09-26'), ('agency', 'staging', 'Redesign', '2025-09-29'),
  ('eluned', 'staging', 'Freelance translator, until her live login comes through', '2025-09-26');

create procedure reload_staging() language sql as $$
  truncate staging.labels, staging.objects;
  insert into staging.objects table live.objects;
  insert into staging.labels table live.labels;
  insert into reloads default values;
$$;

create temp table things as
select n, rb.int(1921, 2019) || '.' || n || '/' || rb.code(2) as accession_no, rb.int(1, 5) as kind, rb.person() as donor,
  rb.int(1790, 1935) as made
from generate_series(1, 80) as n;
insert into live.objects
select accession_no, (array['Miner''s lamp', 'Love spoon', 'Quilt', 'Slate fan', 'Harp'])[kind], 'Gallery ' || rb.int(1, 6) from things;
insert into live.labels
select accession_no, 'en', format('%s, made about %s. Given by %s.', name, made, donor), 'curatorial',
  rb.time('2022-01-01', '2025-03-01') + case when n > 52 then interval '200 days' else '0' end
from things join live.objects using (accession_no);

insert into staging.objects select o.* from live.objects o join things using (accession_no) where n <= 52;
insert into staging.labels select l.* from live.labels l join things using (accession_no) where n <= 52;
insert into staging.labels
select accession_no, 'cy',
  format('%s o tua %s, %s. Rhodd gan %s.', (array['Lamp glöwr', 'Llwy garu', 'Cwilt', 'Gwyntyll lechen', 'Telyn'])[kind], made,
    rb.pick('o ardal Bethesda', 'o Gwm Rhondda', 'o Sir Gâr', 'o Ynys Môn', 'o Geredigion'), donor),
  'eluned', rb.time('2025-08-15', '2025-09-26')
from things where n <= 37;

select * from live.objects join live.labels using (accession_no) order by 1, language
\g (format=unaligned tuples_only) /tmp/live
