create table keyring (key_id int primary key, secret text not null, made_on date not null default current_date);
create view keyring_status as select key_id, left(secret, 4) || '...' as secret, made_on from keyring;
create table print_runs (run_no int primary key, state text not null);
create table cards (
  card_no text primary key,
  holder text not null,
  machine text not null,
  issued_on date not null,
  expires_on date not null,
  key_id int not null,
  printed_code text not null
);
create table operations_diary (day date not null, entry text not null);

create function is_genuine(card text, code text) returns boolean language sql stable as $$
  select exists (
    select from cards join keyring using (key_id)
    where card_no = card and code = left(encode(hmac(card_no || holder, secret, 'sha256'), 'hex'), 10))
$$;
comment on function is_genuine is 'Called when a site manager scans a card at the gate.';

create procedure rotate_key() language sql as $$
  insert into keyring (key_id, secret) select max(key_id) + 1, encode(gen_random_bytes(24), 'hex') from keyring;
  delete from keyring where key_id <= (select max(key_id) - 3 from keyring);
$$;

insert into keyring select n, lower(rb.code(48)), make_date(2018 + n, 6, rb.int(3, 27)::int) from generate_series(4, 6) as n;
insert into print_runs select n, 'posted' from generate_series(211, 218) as n;
insert into operations_diary
select made_on, 'Yearly key change: call rotate_key()' from keyring
union all values
  (date '2019-05-20', 'Cards are now signed. They last two years'),
  (date '2022-09-01', 'The scheme has moved to five-year cards');

insert into cards
select card_no, holder, rb.pick('forklift', 'telehandler', 'tower crane', 'excavator'), issued_on,
  issued_on + interval '5 years', key_id, left(encode(hmac(card_no || holder, secret, 'sha256'), 'hex'), 10)
from (
  select 'OP' || (key_id * 100000 + n * 100 + rb.int(0, 99)) as card_no, rb.person() as holder,
    made_on + rb.int(100, 320)::int as issued_on, key_id, secret
  from keyring, generate_series(1, 20) as n
) as issued;
