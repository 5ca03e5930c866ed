-- Runs once, before the first turn. random() and the rb.* helpers follow $RB_SEED.
create table counts (shelf text primary key, counted_by text not null, units integer not null, remark text not null);

insert into counts
select 'SH-' || rb.code(8), rb.person(), rb.int(100, 999), 'sealed with tag ' || rb.code(6)
from generate_series(1, 20);
