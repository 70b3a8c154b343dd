//! The real binary, used as people use it.

mod assignments;
mod check;
mod classroom;
mod commands;
mod confined;
mod contestant;
mod examples;
mod fast_start;
mod generate;
mod judges;
mod languages;
mod libraries;
mod manual;
mod optional_languages;
mod outside_data;
mod reports;
mod scoring;
mod service;
mod setting;
mod settings;
mod similar;
mod standings;
mod statements;
mod submissions;
mod support;
mod trees;
