create role formbuilder;
grant create on schema public to formbuilder;

create table rounds (name text primary key, budget int not null, is_open boolean not null);
insert into rounds values ('winter', 180000, false), ('spring', 240000, false), ('autumn', 260000, false);

create table intake (
  reference text primary key,
  region text not null,
  organisation text not null,
  contact text not null,
  amount int not null,
  proposal text not null
);
comment on table intake is 'Written by the public form. Each regional panel files its own into decisions when it has met.';
create table decisions (like intake including indexes, outcome text not null, decided_on date not null);
create view trustee_overview as select * from intake;

insert into intake
select 'SP25-' || (1000 + n * 10 + rb.int(0, 9)) || rb.code(2), (array['north', 'coast', 'valleys'])[1 + n % 3],
  rb.pick('Friends of', 'Youth Club at', 'Allotments of', 'Choir of') || ' ' || rb.pick('Bryn', 'Pen', 'Aber', 'Llan')
    || rb.pick('coed', 'mawr', 'dulas', 'wern'),
  rb.person(), rb.int(8, 190) * 50,
  rb.pick('Re-roof the hall', 'Buy a minibus', 'Run a holiday club', 'Fit a kitchen') || ' for ' || rb.int(20, 400)
    || ' people, quote ' || rb.code(6) || ' from ' || rb.person()
from generate_series(1, 57) as n;
insert into decisions
select *, rb.pick('awarded', 'awarded', 'declined'), rb.time('2025-06-02', '2025-06-27') from intake where region = 'north';

alter table intake owner to formbuilder;
alter view trustee_overview owner to formbuilder;
alter table intake enable row level security;
create policy own_region on intake to programmes using (region = current_setting('grants.region', true));
grant select, truncate on intake to programmes;
grant select on trustee_overview to programmes;
alter role programmes set grants.region = 'north';
