from django.urls import path

from formbook.site.backups import views

urlpatterns = [
    path("desk/site/backup", views.backup, name="backup"),
    path("desk/site/export", views.export, name="export"),
]
