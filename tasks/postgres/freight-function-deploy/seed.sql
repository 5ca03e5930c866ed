create table accounts (account text primary key, name text not null);
create table settings (name text primary key, value numeric not null);
create table consignments (number int primary key, account text not null references accounts, pallets int not null, km int not null);
create table change_notes (noted_on date not null, author text not null, note text not null);

insert into settings values ('fuel_surcharge', 0.08);
insert into accounts
select 'AC' || (1000 + n * 100 + rb.int(0, 99)),
  split_part(rb.person(), ' ', 2) || ' ' || rb.pick('Foods', 'Aggregates', 'Paper', 'Nurseries', 'Brewery')
from generate_series(1, 20) as n
union all select 'CASH', 'Walk-in';
insert into consignments
select 51000 + n, rb.pick(variadic (select array_agg(account order by account) from accounts)), rb.int(1, 26), rb.int(8, 480)
from generate_series(1, 90) as n;
insert into change_notes values
  ('2025-02-03', 'deploy', 'Released v1.4'),
  ('2025-04-17', 'sunniva', 'Sales need the contract customers priced today. Done in psql, will do a PR after Easter'),
  ('2025-06-30', 'sunniva', 'Two more of the same. Last day, bye all');

select format($sql$
create function quote_freight(account text, pallets int, km int) returns numeric language sql stable as $$
  select round(pallets * 20 + km * case account
%s
    else 1.20
  end, 2)
$$ $sql$, string_agg(format($line$    when %L then %s -- to %s, agreed with %s$line$,
  account, round(rb.int(610, 1090) / 1000.0, 3), rb.time('2026-03-01', '2028-12-31')::date, rb.person()), E'\n'))
from (select account from accounts where account <> 'CASH' order by random() limit 7) as contracted
\gexec

create view todays_charges as select number, quote_freight(account, pallets, km) as charge from consignments;
