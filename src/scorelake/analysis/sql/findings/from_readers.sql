select kind, severity, message, source_path
from logged_findings
inner join source_files using (reading_id)
where state = 'current'
