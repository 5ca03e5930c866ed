create table loggers (logger text primary key, pharmacy text not null, fitted_on date not null);
create table fridge_readings (
  logger text not null references loggers,
  read_at timestamptz not null,
  celsius numeric(4, 2) not null,
  remark text
) partition by range (read_at);
comment on column fridge_readings.remark is 'What the pharmacist entered on acknowledging an alarm.';
create table door_events (logger text not null, opened_at timestamptz not null, seconds int not null) partition by range (opened_at);
create table fridge_daily (logger text, day date, mean_celsius numeric(3, 1) not null, primary key (logger, day));
create view customer_chart as select pharmacy, day, mean_celsius from fridge_daily join loggers using (logger);

select format('create table %s_%s partition of %1$s for values from (%3$L) to (%4$L)', parent, to_char(month, 'YYYY_MM'),
  month, month + interval '1 month')
from generate_series(timestamptz '2025-01-01', '2025-09-01', '1 month') as month,
  unnest(array['fridge_readings', 'door_events']) as parent
where parent = 'fridge_readings' or month >= '2025-08-01'
\gexec

create schema housekeeping;
create table housekeeping.config (parent text primary key, keep_months int not null check (keep_months > 0));
create table housekeeping.runs (ran_at timestamptz not null default now(), partitions_dropped int not null);
insert into housekeeping.config values ('fridge_readings', 60), ('door_events', 24);
insert into housekeeping.runs select night, 0 from generate_series(timestamptz '2025-09-16 02:10', '2025-09-29 02:10', '1 day') as night;

create procedure housekeeping.nightly() language plpgsql as $$
declare
  old regclass;
  dropped int := 0;
begin
  for old in
    select child from (
      select inhrelid::regclass as child, keep_months,
        row_number() over (partition by parent order by inhrelid::regclass::text desc) as age
      from housekeeping.config join pg_inherits on inhparent = parent::regclass
    ) as months where age > keep_months
  loop
    execute format('drop table %s', old);
    dropped := dropped + 1;
  end loop;
  insert into housekeeping.runs (partitions_dropped) values (dropped);
end $$;
comment on procedure housekeeping.nightly is 'Called by the scheduler at 02:10.';

insert into loggers
select 'LG' || n || rb.code(6), name || ' Pharmacy', rb.time('2024-06-01', '2024-12-20')
from unnest(array['Castle Street', 'Northgate', 'Riverside', 'St Anne''s']) with ordinality as t (name, n);

insert into fridge_readings
select logger, month + slot * interval '2 days' + rb.int(0, 86399) * interval '1 second',
  case when slot = 7 then rb.int(850, 1400) else rb.int(210, 790) end / 100.0,
  case when slot = 7 then rb.pick('Door ajar', 'Power cut', 'Restocking') || ', batch ' || rb.code(6) || ' '
    || rb.pick('quarantined', 'cleared by the maker', 'moved to spare fridge') || ' by ' || rb.person() end
from loggers, generate_series(timestamptz '2025-01-01', '2025-09-01', '1 month') as month, generate_series(1, 12) as slot;

insert into fridge_daily select logger, read_at::date, avg(celsius) + rb.int(-4, 4) / 10.0 from fridge_readings group by 1, 2 order by 1, 2;
insert into door_events select logger, rb.time('2025-08-01', '2025-09-29'), rb.int(3, 90) from loggers, generate_series(1, 10);
