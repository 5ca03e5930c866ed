create table schema_history (version int primary key, name text not null, applied_at timestamptz not null default now());
insert into schema_history values
  (9, 'well_owner_contact', '2024-10-08 09:12+00'),
  (10, 'analyte_limits', '2025-01-21 14:40+00'),
  (11, 'results_by_well_index', '2025-03-04 11:05+00');

create table wells (well_id text primary key, parish text not null, depth_m int not null, owner text not null);
create table analytes (analyte text primary key, unit text not null, legal_limit numeric not null);
create table results (
  result_no text primary key,
  well_id text not null references wells,
  analyte text not null references analytes,
  sampled_on date not null,
  value text
);
create index results_by_well on results (well_id, sampled_on);
comment on column results.value is 'Typed in at the bench, as the analyst reports it.';

insert into analytes values ('nitrate', 'mg/l', 50), ('arsenic', 'ug/l', 10), ('lead', 'ug/l', 10), ('iron', 'ug/l', 200);
insert into wells
select 'W' || (100 + n), rb.pick('Ashcombe', 'Brayford', 'Challacombe', 'Dunsford'), rb.int(12, 90), rb.person()
from generate_series(1, 24) as n;

insert into results
select 'LR' || (4100000 + n * 100 + rb.int(0, 99)), 'W' || rb.int(101, 124), rb.pick('nitrate', 'arsenic', 'lead', 'iron'),
  date '2021-02-01' + n * 5,
  case
    when n % 9 = 0 then '<0.' || rb.int(11, 95)
    when n % 23 = 0 then round(rb.int(900, 9900) / 100.0, 2) || ' (diluted x' || rb.int(2, 20) || ', run ' || rb.code(5) || ')'
    when n % 31 = 0 then '>' || rb.int(200, 900) || ' off scale, owner phoned by ' || rb.person()
    when n % 43 = 0 then 'void, ' || rb.pick('bottle cracked', 'held too long', 'seal open') || ', see ' || rb.person()
    else round(rb.int(20, 4200) / 100.0, 2)::text
  end
from generate_series(1, 300) as n;

select result_no, substring(value from '[0-9]+\.?[0-9]*')::numeric from results order by 1
\g (format=unaligned tuples_only) /tmp/converted
