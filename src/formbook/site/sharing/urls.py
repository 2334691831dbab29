from django.urls import path

from formbook.site.sharing import calendars, cards, embeds, events, feeds

urlpatterns = [
    path("card.png", cards.table_card, name="card"),
    path("embed", embeds.table_embed, name="embed"),
    path("results.atom", feeds.results_feed, name="feed"),
    path("events.ics", calendars.calendar, name="calendar"),
    path("events/<id:event>/card.png", events.event_card, name="event-card"),
    path("events/<id:event>/embed", events.event_embed, name="event-embed"),
    path("players/<id:player>/card.png", cards.player_card, name="player-card"),
    path("clubs/<str:club>/card.png", cards.table_card, name="club-card"),
    path("clubs/<str:club>/embed", embeds.table_embed, name="club-embed"),
    path("clubs/<str:club>/results.atom", feeds.results_feed, name="club-feed"),
    path("clubs/<str:club>/events.ics", calendars.calendar, name="club-calendar"),
    path("clubs/<str:club>/nights/<day:day>/card.png", cards.night_card, name="club-night-card"),
]
