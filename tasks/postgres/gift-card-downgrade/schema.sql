create table schema_migrations (version int primary key, applied_at timestamptz not null default now());
insert into schema_migrations values (29, '2025-05-06 06:10+00'), (30, '2025-07-22 06:05+00');
create table orders (order_no text primary key, customer text not null, total numeric(7, 2) not null, placed_at timestamptz not null);
create table newsletter_cards (code text primary key, percent_off int not null);
