select w.parish, r.analyte, round(avg(r.value), 2) as mean, max(a.legal_limit) as legal_limit
from results r join wells w using (well_id) join analytes a using (analyte)
group by 1, 2
order by 1, 2;
