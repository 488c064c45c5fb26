from projects.jobs.checks import register_check

register_check("quality.findings.refresh_snapshots")
