from django.urls import path

from formbook.site.mail import letter_pages, link_pages, setting_pages

urlpatterns = [
    path("mail/confirm/<secret:token>", link_pages.confirm, name="mail-confirm"),
    path("mail/results/<secret:token>", link_pages.results, name="mail-results"),
    path("mail/stop/<secret:token>", link_pages.stop, name="mail-stop"),
    path("desk/mail", letter_pages.letters, name="letters"),
    path("desk/mail/<id:letter>", letter_pages.letter, name="letter"),
    path("desk/mail/<id:letter>/dismiss", letter_pages.dismiss, name="dismiss-letter"),
    path("desk/address", setting_pages.own_address, name="own-address"),
    path("desk/site/test-mail", setting_pages.test_settings, name="test-mail"),
]
