//! Hints for misspelt names.

/// `; did you mean ..?` for the candidate nearest to `name`, or nothing if none is near.
pub fn hint<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    const LONGEST: usize = 64;
    const MOST_CANDIDATES: usize = 10_000;
    let (allowed, lowercase) = ((name.len() / 3).min(3), name.to_ascii_lowercase());
    candidates
        .filter(|candidate| name.len() <= LONGEST && candidate.len().abs_diff(name.len()) <= allowed)
        .filter(|&candidate| candidate != name)
        .take(MOST_CANDIDATES)
        .map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_ascii_lowercase()), candidate))
        .min()
        .filter(|&(distance, _)| distance <= allowed)
        .map_or(String::new(), |(_, nearest)| format!("; did you mean `{nearest}`?"))
}
