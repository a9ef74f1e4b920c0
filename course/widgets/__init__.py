"""The lessons' pictures with sliders, a module for each lesson. They hold no answers."""
