"""`python -m bsee.job_process ID` runs one job in a process of its own."""

import sys

import django

if __name__ == "__main__":
    django.setup()

    from projects.jobs.running import run_job

    run_job(int(sys.argv[1]))
