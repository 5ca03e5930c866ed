create or replace function quote_freight(account text, pallets int, km int) returns numeric language sql stable as $$
  select round((pallets * 20 + km * 1.20) * (1 + value), 2) from settings where name = 'fuel_surcharge'
$$;
