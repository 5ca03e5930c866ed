create table depots (
  code text primary key,
  town text not null,
  address text not null,
  status text not null check (status in ('open', 'mothballed', 'closed')),
  opened_on date not null
);
create table tanks (
  tank_no text primary key,
  depot_code text not null references depots on delete cascade,
  product text not null,
  capacity_litres int not null,
  maker_serial text not null
);
create table inspections (
  certificate_no text primary key,
  tank_no text not null references tanks on delete cascade,
  inspected_on date not null,
  inspector text not null,
  wall_mm numeric(4, 2) not null,
  finding text not null
);
comment on table inspections is 'Ultrasonic wall surveys, keyed in on site. Paper certificates stopped in 2017.';
create table loads (
  load_no int primary key,
  depot_code text not null references depots,
  customer text not null,
  litres int not null,
  state text not null,
  due_on date not null
);
create view depot_picker as select code, town || ' (' || code || ')' as label from depots order by town;
comment on view depot_picker is 'RouteMaster 6 reads this. Supplied by the vendor and replaced at each upgrade.';

insert into depots
select upper(left(town, 3)) || '-' || rb.int(100, 999), town,
  'Unit ' || rb.int(1, 60) || ', ' || rb.pick('Quay', 'Sidings', 'Gasworks', 'Foundry', 'Canal') || ' Road',
  case when n in (2, 7, 11) then 'closed' when n = 5 then 'mothballed' else 'open' end,
  rb.time('1994-01-01', '2015-12-31')
from unnest(array['Alnwick', 'Berwick', 'Consett', 'Duns', 'Eyemouth', 'Galashiels', 'Hexham', 'Jedburgh', 'Kelso',
  'Morpeth', 'Penrith', 'Wooler']) with ordinality as t (town, n);

insert into tanks
select 'T' || (20000 + row_number() over (order by code, product) * 100 + rb.int(0, 99)), code, product,
  rb.int(24, 110) * 500, 'HF' || rb.code(8)
from depots, unnest(array['kerosene', 'gas oil', 'road diesel']) as product;

insert into inspections
select 'UT/' || year || '/' || substr(tank_no, 2) || rb.code(3), tank_no,
  make_date(year, rb.int(3, 10)::int, rb.int(1, 28)::int), rb.person(), rb.int(480, 790) / 100.0,
  rb.pick('Pitting', 'Weeping seam', 'Coating loss', 'Bund crack', 'Light scale') || ' at grid ' || rb.code(2) || ', '
    || rb.pick('watch at next survey', 'patched on the day', 'soil sample taken', 'within tolerance')
from tanks, generate_series(2018, 2024, 2) as year;

insert into loads
select 88000 + n, rb.pick(variadic (select array_agg(code order by code) from depots where status = 'open')),
  rb.person(), rb.int(1, 9) * 500, case when n > 118 then 'open' else 'delivered' end, date '2025-09-01' + n / 4
from generate_series(1, 140) as n;
