create schema incoming;
create table supplier_costs (
  part_no text primary key,
  supplier text not null,
  description text not null,
  cost numeric(8, 2) not null,
  basis text not null
);
comment on column supplier_costs.basis is 'Which list the cost is from, or what was agreed with the rep.';
create table incoming.harrowgate_2025 (part_no text primary key, description text not null, cost numeric(8, 2) not null);
create table incoming.harrowgate_2026 (like incoming.harrowgate_2025 including all);
create table incoming.pinlock_2025 (like incoming.harrowgate_2025 including all);

create temp table range as
select n, 'HT' || (100000 + n * 100 + rb.int(0, 99)) as part_no,
  rb.pick('C24 joist', 'Redwood PSE', 'Treated batten', 'Oak sleeper', 'Birch ply') || ' '
    || rb.pick('47x100', '47x150', '25x50', '75x225', '18x1220') || ' ' || rb.pick('2.4m', '3.6m', '4.8m') as description,
  rb.int(900, 9000) / 100.0 as cost
from generate_series(1, 132) as n;
insert into incoming.harrowgate_2025 select part_no, description, cost from range where n <= 120;
insert into incoming.harrowgate_2026 select part_no, description, cost * rb.int(103, 111) / 100 from range;
insert into incoming.pinlock_2025
select 'FF' || (500000 + n * 100 + rb.int(0, 99)), rb.pick('Coach screw', 'Joist hanger', 'Frame anchor') || ' box of '
  || rb.pick('50', '100', '200'), rb.int(300, 4000) / 100.0
from generate_series(1, 45) as n;

insert into supplier_costs
select part_no, 'Harrowgate Timber', description, case when n % 7 = 0 then cost * rb.int(71, 88) / 100 else cost end,
  case when n % 7 = 0
    then 'agreed by phone with ' || rb.person() || ', their ref ' || rb.code(6) || ', min ' || rb.int(2, 12) || ' packs'
    else 'list 2025' end
from range where n <= 120;
insert into supplier_costs select part_no, 'Pinlock', description, cost, 'list 2025' from incoming.pinlock_2025;

select part_no, cost, true from incoming.harrowgate_2026 union all select part_no, cost, false from incoming.pinlock_2025
order by 1
\g (format=unaligned tuples_only) /tmp/loaded
