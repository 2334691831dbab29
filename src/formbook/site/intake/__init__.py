"""The one way in. Each door hands its results to `service`, which applies the rules here."""
