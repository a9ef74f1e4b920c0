"""From a lesson's source to what people get: the release, the walkthrough, the handout."""
