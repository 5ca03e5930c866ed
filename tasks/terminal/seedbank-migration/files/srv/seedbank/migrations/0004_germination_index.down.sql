drop index germination_by_number;
