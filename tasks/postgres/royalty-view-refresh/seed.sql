create table titles (isbn text primary key, title text not null, author text not null, rate numeric(4, 3) not null);
create table distributor_sales (
  isbn text not null references titles,
  sold_on date not null,
  channel text not null,
  copies int not null,
  net numeric(9, 2) not null
);
comment on table distributor_sales is 'Mirror of the distributor''s feed, which covers the last four closed quarters.';
create table feed_loads (loaded_on date primary key, covers_from date not null, covers_to date not null);

insert into titles
select '97819' || (10000000 + n * 10000 + rb.int(0, 9999)),
  rb.pick('The Salt', 'A Winter', 'The Last', 'Notes on the') || ' ' || rb.pick('Orchard', 'Ferry', 'Cartographer', 'Tide', 'Kiln'),
  rb.person(), rb.int(15, 30) * 0.005
from generate_series(1, 14) as n;

create temp table all_sales as
select isbn, (quarter + rb.int(0, 80) * interval '1 day')::date as sold_on, channel, rb.int(40, 900)::int as copies
from titles, generate_series(timestamp '2022-01-01', '2025-04-01', '3 months') as quarter,
  unnest(array['trade', 'online']) as channel;
insert into distributor_sales select *, copies * rb.int(410, 780) / 100.0 from all_sales where sold_on < '2025-01-01';

create materialized view royalty_statements as
select isbn, to_char(sold_on, 'YYYY-"Q"Q') as quarter, sum(copies) as copies, round(sum(net * rate), 2) as royalty
from distributor_sales join titles using (isbn)
group by 1, 2;
create unique index on royalty_statements (isbn, quarter);
comment on materialized view royalty_statements is 'Read by the author portal. Earn-out of advances is summed from it.';

delete from distributor_sales where sold_on < '2024-07-01';
insert into distributor_sales select *, copies * rb.int(410, 780) / 100.0 from all_sales where sold_on >= '2025-01-01';
insert into feed_loads values
  ('2024-10-11', '2022-01-01', '2024-09-30'), ('2025-01-10', '2022-01-01', '2024-12-31'),
  ('2025-04-11', '2024-04-01', '2025-03-31'), ('2025-07-11', '2024-07-01', '2025-06-30');

select isbn, to_char(sold_on, 'YYYY-"Q"Q'), sum(copies), round(sum(net * rate), 2)
from distributor_sales join titles using (isbn) group by 1, 2 order by 1, 2
\g (format=unaligned tuples_only) /tmp/refreshed
