"""The lessons' pictures, a module for each lesson. They share the look in `style`."""
