update schema_migrations set applied_at = '2025-09-18 06:00+00' where version = 31;
insert into newsletter_cards select 'CRUMB' || n || rb.code(3), rb.int(1, 4) * 5 from generate_series(1, 6) as n;

insert into gift_cards
select 'GC' || (10 + n) || '-' || rb.code(4) || '-' || rb.code(4), rb.person(),
  lower(replace(rb.person(), ' ', '.')) || '@post.example', rb.int(450, 9000) / 100.0, rb.time('2025-09-18 08:00', '2025-09-22')
from generate_series(1, 34) as n;

insert into orders
select 'B' || (770000 + n * 10 + rb.int(0, 9)), rb.person(), rb.int(1200, 6400) / 100.0,
  timestamptz '2025-09-01' + n * interval '235 minutes',
  case when n > 130 and n % 3 = 0 then rb.pick(variadic (select array_agg(code order by code) from gift_cards)) end,
  case when n > 130 and n % 3 = 0 then rb.int(300, 1199) / 100.0 end
from generate_series(1, 160) as n;
