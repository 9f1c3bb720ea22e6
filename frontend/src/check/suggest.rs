//! Hints for misspelt names.

/// `; did you mean ..?` for the candidate nearest to `name`, or nothing if none is near.
pub fn hint<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    const LONGEST: usize = 64;
    let allowed = (name.len() / 3).min(3);
    candidates
        .filter(|candidate| name.len() <= LONGEST && candidate.len().abs_diff(name.len()) <= allowed)
        .filter(|&candidate| candidate != name)
        .take(10_000)
        .map(|candidate| (distance(name.as_bytes(), candidate.as_bytes()), candidate))
        .min()
        .filter(|&(distance, _)| distance <= allowed)
        .map_or(String::new(), |(_, nearest)| format!("; did you mean `{nearest}`?"))
}

/// The number of letters to insert, delete or replace, with no regard to case.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, a) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, b) in b.iter().enumerate() {
            let cost = (diagonal + usize::from(!a.eq_ignore_ascii_case(b))).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], cost);
        }
    }
    row[b.len()]
}
