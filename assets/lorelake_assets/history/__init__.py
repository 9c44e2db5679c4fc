"""The record of a lake's runs in LAKE/dagster, and which of them are still alive."""
