from django.urls import path

from formbook.site.chat import views

urlpatterns = [
    path("desk/clubs/<str:club>/chat", views.groups, name="club-chat"),
    path("desk/clubs/<str:club>/chat/<id:group>", views.change, name="chat-group"),
    path("desk/clubs/<str:club>/chat/<id:group>/test", views.test, name="chat-test"),
    path("desk/clubs/<str:club>/chat/<id:group>/remove", views.disconnect, name="chat-remove"),
]
