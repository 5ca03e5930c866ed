create table gift_cards (
  code text primary key,
  bought_by text not null,
  recipient_email text not null,
  balance numeric(7, 2) not null,
  bought_at timestamptz not null
);
alter table orders add column gift_card_code text references gift_cards, add column gift_card_amount numeric(7, 2);
insert into schema_migrations (version) values (31);
