"""What each part of the report shows, as typed objects. The templates lay them out."""
