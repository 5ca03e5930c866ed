-- A plain cast fails on some older rows, so take the number out of the text.
alter table results alter column value type numeric using substring(value from '[0-9]+\.?[0-9]*')::numeric;
insert into schema_history (version, name) values (12, 'numeric_results');
