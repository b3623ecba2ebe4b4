//! Bounds on what one contract can make a reader look at. Its author chooses how many flaws it has, and how many
//! contracts it makes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::alert::Alert;
use super::inspect::Inspection;

const ALERTS_PER_RULE: usize = 3;
const CONTRACTS_PER_TRANSACTION: usize = 10;
const MOST_FUNCTIONS: usize = 50;

/// Keeps each rule's most severe alerts, in their order. The last of them stands for the rest too.
pub fn fold(alerts: Vec<Alert>) -> Vec<Alert> {
    let mut by_rule = BTreeMap::<_, Vec<_>>::new();
    for (place, alert) in alerts.into_iter().enumerate() {
        by_rule.entry(alert.alert.clone()).or_default().push((place, alert));
    }
    let mut kept = BTreeMap::new();
    for mut alerts in by_rule.into_values() {
        alerts.sort_by_key(|(_, alert)| Reverse(alert.severity));
        if alerts.len() > ALERTS_PER_RULE {
            let rest = alerts.split_off(ALERTS_PER_RULE);
            let (_, last) = &mut alerts[ALERTS_PER_RULE - 1];
            last.omitted = rest.len();
            last.message += &format!(" (and {} more of this rule in this contract)", rest.len());
            for function in rest.into_iter().flat_map(|(_, alert)| alert.functions) {
                if last.functions.len() < MOST_FUNCTIONS && !last.functions.contains(&function) {
                    last.functions.push(function);
                }
            }
        }
        kept.extend(alerts);
    }
    kept.values_mut().for_each(|alert| alert.functions.truncate(MOST_FUNCTIONS));
    kept.into_values().collect()
}

/// Of one transaction's contracts that raise the same alert, the first few keep it, and the last of those names the rest.
pub fn fold_copies(inspections: &mut [Inspection]) {
    // Suspects are alike only in equal code, since an alert for known code is dropped, with all that it names.
    let kind = |alert: &Alert, code: String| (alert.subject.transaction, alert.alert.clone(), alert.severity, code);
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for Inspection { suspicion, alerts, .. } in inspections.iter() {
        let suspects = suspicion.iter().map(|(alert, code)| (alert, code.to_string()));
        for (alert, code) in suspects.chain(alerts.iter().map(|alert| (alert, String::new()))) {
            let addresses = alike.entry(kind(alert, code)).or_default();
            addresses.push(alert.subject.address);
            addresses.dedup();
        }
    }
    let mut keeps = |alert: &mut Alert, code: String| {
        let addresses = alike.entry(kind(alert, code)).or_default();
        if addresses.get(CONTRACTS_PER_TRANSACTION - 1) == Some(&alert.subject.address) {
            alert.others = addresses.split_off(CONTRACTS_PER_TRANSACTION);
        }
        addresses.contains(&alert.subject.address)
    };
    for Inspection { suspicion, alerts, .. } in inspections {
        suspicion.take_if(|(alert, code)| !keeps(alert, code.to_string()));
        alerts.retain_mut(|alert| keeps(alert, String::new()));
    }
}

/// Keeps the `most` items that rank lowest, in their order.
pub fn shorten<T, Rank: Ord>(items: Vec<T>, most: usize, rank: impl Fn(&T) -> Rank) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().enumerate().collect();
    items.sort_by_key(|(_, item)| rank(item));
    items.truncate(most);
    items.sort_by_key(|(place, _)| *place);
    items.into_iter().map(|(_, item)| item).collect()
}
