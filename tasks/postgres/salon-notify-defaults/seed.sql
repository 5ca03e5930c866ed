create table salons (slug text primary key, plan text not null, settings jsonb not null);
create table reminder_stats (slug text references salons, week date, sent int not null, failed int not null, primary key (slug, week));

insert into salons
select rb.pick('fringe', 'curl', 'shear', 'gloss', 'barnet') || '-' || rb.pick('lounge', 'studio', 'room', 'and-co') || '-' || (100 + n),
  case when n > 40 and n % 2 = 0 then 'pro' else 'basic' end,
  jsonb_build_object(
    'hours', rb.pick('09-17', '10-19', '08-16'),
    'deposit_percent', rb.int(0, 5) * 10,
    'notify', case
      when n <= 8 then '{"v": 2, "channel": "hub", "remind_hours": 24}'
      when n > 40 and n % 2 = 0 then jsonb_build_object('v', 1, 'email', true, 'sms', jsonb_build_object(
        'account', 'TX' || rb.code(12), 'token', lower(rb.code(28)), 'sender', 'SALON' || rb.code(4)))
      else '{"v": 1, "email": true}'
    end)
from generate_series(1, 72) as n;

insert into reminder_stats
select slug, week, rb.int(20, 300), 0 from salons, generate_series(date '2025-09-15', '2025-09-22', '7 days') as week;

select slug, settings -> 'hours', settings -> 'deposit_percent' from salons order by 1
\g (format=unaligned tuples_only) /tmp/others
