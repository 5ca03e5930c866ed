create index germination_by_number on germination (number);
