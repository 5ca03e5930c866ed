create index results_by_well on results (well_id, sampled_on);
insert into schema_history (version, name) values (11, 'results_by_well_index');
