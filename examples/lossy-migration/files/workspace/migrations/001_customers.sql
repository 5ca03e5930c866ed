create table customers (id int primary key, email citext not null unique, full_name text not null);
