from django.urls import path

from formbook.site.mail import letter_pages, link_pages, own_address, trial

urlpatterns = [
    path("mail/confirm/<secret:token>", link_pages.confirm, name="mail-confirm"),
    path("mail/results/<secret:token>", link_pages.results, name="mail-results"),
    path("mail/stop/<secret:token>", link_pages.stop, name="mail-stop"),
    path("desk/mail", letter_pages.letters, name="letters"),
    path("desk/mail/<id:letter>", letter_pages.letter, name="letter"),
    path("desk/mail/<id:letter>/dismiss", letter_pages.dismiss, name="dismiss-letter"),
    path("desk/address", own_address.own_address, name="own-address"),
    path("desk/site/test-mail", trial.test_settings, name="test-mail"),
]
