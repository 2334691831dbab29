from django.urls import path

from formbook.site.mail import address_views, link_views, officer_views, settings_check

urlpatterns = [
    path("mail/confirm/<secret:token>", link_views.confirm, name="mail-confirm"),
    path("mail/results/<secret:token>", link_views.results, name="mail-results"),
    path("mail/stop/<secret:token>", link_views.stop, name="mail-stop"),
    path("desk/mail", officer_views.email_list, name="emails"),
    path("desk/mail/<id:email>", officer_views.email_detail, name="email"),
    path("desk/mail/<id:email>/dismiss", officer_views.dismiss, name="dismiss-email"),
    path("desk/address", address_views.own_address, name="own-address"),
    path("desk/site/test-mail", settings_check.test_settings, name="test-mail"),
]
