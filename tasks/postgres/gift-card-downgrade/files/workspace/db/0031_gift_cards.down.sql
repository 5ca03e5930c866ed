alter table orders drop column gift_card_code, drop column gift_card_amount;
drop table gift_cards;
delete from schema_migrations where version = 31;
