create table clients (
  client_no text primary key,
  name text not null,
  phone text not null,
  address text not null,
  registered_on date not null
);
create table pets (pet_no text primary key, client_no text not null references clients, name text not null, species text not null);
create table arrangements (
  client_no text references clients,
  kind text check (kind in ('insurance', 'payment plan', 'home visit access')),
  detail text not null,
  primary key (client_no, kind)
);
create table duplicate_review (keep_no text not null, drop_no text primary key, verdict text not null, reviewed_by text not null);

create procedure merge_clients(keep text, lose text) language plpgsql as $$
begin
  update pets set client_no = keep where client_no = lose;
  insert into arrangements select keep, kind, detail from arrangements where client_no = lose on conflict do nothing;
  delete from arrangements where client_no = lose;
  delete from clients where client_no = lose;
end $$;
comment on procedure merge_clients is 'Joins two client cards. The first one stays.';

create temp table ours as
select n, 'HS' || (300000 + n * 100 + rb.int(0, 99)) as client_no, rb.person() as name from generate_series(1, 70) as n;
create temp table theirs as
select n, 'ML' || (700000 + n * 100 + rb.int(0, 99)) as client_no,
  case when n <= 22 then left(name, 1) || ' ' || split_part(name, ' ', 2) else rb.person() end as name
from ours where n <= 40;

insert into clients
select client_no, name, '07700 900' || lpad(rb.int(0, 999)::text, 3, '0'),
  rb.int(1, 140) || ' ' || rb.pick('Orchard Rise', 'Tanyard Close', 'Weir View', 'Glebe Road', 'Fold Lane'),
  rb.time('2012-01-01', '2024-12-31')
from (table ours union all table theirs) as everyone;

insert into pets
select 'P' || (5000000 + row_number() over (order by client_no) * 100 + rb.int(0, 99)), client_no,
  rb.pick('Biscuit', 'Moth', 'Juno', 'Pickle', 'Otto', 'Fern', 'Rocket', 'Nell'), rb.pick('dog', 'dog', 'cat', 'rabbit')
from clients;

insert into arrangements
select client_no, 'insurance', rb.pick('Pawsure', 'Fetchwell', 'Hound & Hearth') || ' policy ' || rb.code(9)
from (table ours union all table theirs) as everyone where n % 3 <> 0
union all
select client_no, 'payment plan', rb.int(15, 80) || ' a month against ' || rb.int(300, 2400) || ' owed, mandate ' || rb.code(7)
from (table ours union all table theirs) as everyone where n % 4 = 0
union all
select client_no, 'home visit access', 'key safe ' || rb.int(1000, 9999) || ', or ring ' || rb.person()
from theirs where n % 5 = 0;

insert into duplicate_review
select ours.client_no, theirs.client_no,
  case when n <= 16 then 'same household' when n <= 19 then 'unsure' else 'different people' end, rb.pick('Bex', 'Idris')
from ours join theirs using (n) where n <= 22;

select coalesce(keep_no, client_no), pet_no
from pets left join duplicate_review on drop_no = client_no and verdict = 'same household' order by 1, 2
\g (format=unaligned tuples_only) /tmp/merged
