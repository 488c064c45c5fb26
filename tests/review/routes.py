def route_ids(site, ids, hostile):
    questions = [{"title": hostile, "prompt": hostile, "options": [hostile, "b"]}]
    task = site.task(kind="choice", questions=questions)
    site.ada.upload(task, [{"item": hostile, "worker": hostile, "label": hostile}], to="judgments")
    return {f"tasks/<int:task_id>/{page}/": {"task_id": task} for page in ("questions", "import-judgments")}
