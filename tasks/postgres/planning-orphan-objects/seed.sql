create table applications (reference text primary key, site text not null, applicant text not null, status text not null);
create table documents (
  id int generated always as identity primary key,
  reference text not null references applications,
  file_name text not null,
  content oid not null
);
create schema appeals;
create table appeals.cases (reference text primary key references applications, hearing_on date not null, bundle jsonb not null);
comment on schema appeals is 'Appeals add-on, installed March 2024.';
create table maintenance_log (done_on date not null default current_date, what text not null);
insert into maintenance_log values
  ('2022-11-14', 'Unlinked 41 unreferenced large objects'), ('2023-10-02', 'Unlinked 12 unreferenced large objects'),
  ('2024-03-18', 'Installed the appeals add-on');

create view unreferenced_objects as
select oid as object from pg_largeobject_metadata where oid not in (select content from documents);
comment on view unreferenced_objects is 'Left behind when a document is withdrawn. Clear with lo_unlink.';

create function pg_temp.letter(title text, reference text) returns oid language sql as $$
  select lo_from_bytea(0, convert_to(format(
    E'{\\rtf1\\ansi\n%s, %s\\par\nI, %s, have known the site since %s.\\par\nThe %s stands %s m from the boundary '
    'and was %s.\\par\nWitnessed by %s, ref %s\\par\n}\n',
    title, reference, rb.person(), rb.int(1968, 2015), rb.pick('barn', 'oak', 'culvert', 'wall'), rb.int(11, 240) / 10.0::float,
    rb.pick('there before the lane was made', 'in daily use', 'flooded twice'), rb.person(), rb.code(10)), 'UTF8'))
$$;

insert into applications
select '24/' || (1000 + n * 100 + rb.int(0, 99)) || '/FUL',
  rb.int(1, 90) || ' ' || rb.pick('Drovers Way', 'Kiln Lane', 'The Butts', 'Marsh End'), rb.person(),
  case when n % 3 = 0 then 'at appeal' else rb.pick('granted', 'refused') end
from generate_series(1, 9) as n;
insert into documents (reference, file_name, content)
select reference, lower(replace(title, ' ', '-')) || '.rtf', pg_temp.letter(title, reference)
from applications, unnest(array['Design statement', 'Neighbour comment']) as title;
insert into appeals.cases
select reference, rb.time('2026-01-12', '2026-04-30'), jsonb_build_object('inspector', rb.person(), 'exhibits', (
    select jsonb_agg(jsonb_build_object('title', title, 'lo', pg_temp.letter(title, reference)))
    from unnest(array['Statutory declaration', 'Proof of evidence', 'Rebuttal']) as title))
from applications where status = 'at appeal';
