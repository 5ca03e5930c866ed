create table agents (agent_code text primary key, name text not null, left_on date, trail_percent numeric(3, 1) not null);
comment on column agents.trail_percent is 'Paid on each renewal of a policy that the agent wrote, until three years after leaving.';
create table policies (
  policy_no text primary key,
  agent_code text not null references agents,
  holder text not null,
  cover text not null,
  premium numeric(8, 2) not null,
  renews_on date not null
);
create view service_desk_queue as select policy_no, holder, renews_on from policies where agent_code = 'HOUSE';
create view trail_commission as
select agent_code, name, date_trunc('quarter', renews_on)::date as quarter, round(sum(premium * trail_percent / 100), 2) as due
from policies join agents using (agent_code) group by 1, 2, 3;

insert into agents
select 'AG' || n || rb.code(3), rb.person(), case when n % 3 = 0 then rb.time('2025-07-01', '2025-09-19') end, rb.int(20, 65) / 10.0
from generate_series(1, 9) as n
union all select 'HOUSE', 'Service desk', null, 0;

insert into policies
select 'PL' || (60000000 + row_number() over (order by random()) * 1000 + rb.int(0, 999)), agent_code, rb.person(),
  rb.pick('farm', 'fleet', 'shop', 'landlord'), rb.int(38000, 940000) / 100.0, date '2025-10-06' + n * 18
from agents, generate_series(0, 19) as n;

select policy_no, case when left_on is null then agent_code else 'HOUSE' end from policies join agents using (agent_code) order by 1
\g (format=unaligned tuples_only) /tmp/pooled
