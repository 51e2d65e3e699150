from deskbell.tasks.queries import add_task as add_task
from deskbell.tasks.queries import remove_task as remove_task
from deskbell.tasks.queries import set_task_done as set_task_done
