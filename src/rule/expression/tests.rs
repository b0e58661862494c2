use super::*;
use crate::error::Error;
use crate::model::Item;

fn read(text: &str) -> Result<Expression, Error> {
    parse(text, &mut |name, _| {
        Ok(Expression::Variable(match name {
            "time" => Variable::Time,
            "here" => Variable::Here,
            "coins" | "gold coins" => Variable::Item(Item::numbered(0)),
            _ => return Err(Error::new("unknown")),
        }))
    })
}

fn value(expression: &Expression, time: i64, here: i64, coins: i64) -> i64 {
    expression.evaluate(&|variable| match variable {
        Variable::Time => time,
        Variable::Here => here,
        _ => coins,
    })
}

fn range_of(variable: Variable) -> Range {
    match variable {
        Variable::Time => Range::new(0, 1000),
        Variable::Here => Range::new(-2, 2),
        _ => Range::new(0, 3),
    }
}

fn random_text(random: &mut fastrand::Rng, depth: u32) -> String {
    if depth == 0 {
        return ["time", "time", "here", "coins", "1", "2", "3", "-2"][random.usize(..8)].into();
    }
    let depths = [random.u32(..depth), random.u32(..depth)];
    let [left, right] = depths.map(|depth| random_text(random, depth));
    let signs = ["+", "-", "*", "/", "%", "%", "<", "<=", "==", "!=", ">", "and", "or"];
    match random.usize(..signs.len() + 4) {
        0 => format!("min({left}, {right})"),
        1 => format!("max({left}, {right})"),
        2 => format!("abs({left})"),
        3 => format!("(not {left})"),
        sign => format!("({left} {} {right})", signs[sign - 4]),
    }
}

#[test]
fn operators_bind_as_in_arithmetic() {
    for (text, expected) in [
        ("1 + 2 * 3 - 4", 3),
        ("(1 + 2) * -3", -9),
        ("-7 / 2", -4),
        ("-7 % 2", 1),
        ("10 - 3 - 2", 5),
        ("1 < 2 and not 2 <= 1", 1),
        ("0 and 1 or 5", 1),
        ("not -1", 1),
        ("max(1, 7, 3) + abs(2 - 5) + min(4)", 14),
        ("{`gold coins`} >= 3", 1),
    ] {
        assert_eq!(value(&read(text).unwrap(), 0, 0, 3), expected, "{text}");
    }
}

#[test]
fn faults_are_named() {
    for (text, cause) in [
        ("1 +", "expected a number"),
        ("coins = 3", "expected an operator"),
        ("(1", "expected `)`"),
        ("coins % (2 - 2)", "division by zero"),
        ("4294967296 * 4294967296", "overflows"),
        ("99999999999999999999", "not a whole number"),
        ("sqrt(4)", "unknown function"),
        (&"(".repeat(40), "nested deeper"),
        (&"1+".repeat(600), "longer than"),
    ] {
        assert!(read(text).unwrap_err().message().contains(cause), "{text}");
    }
}

#[test]
fn ranges_trends_and_clocks_hold_for_random_expressions() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut with_a_clock = 0;
    for _ in 0..1500 {
        let text = random_text(&mut random, 4);
        let Ok(expression) = read(&text) else { continue };
        let Ok(range) = expression.range(&range_of) else { continue };
        let trend = expression.trend();
        let clock = expression.clock(&range_of).ok();
        with_a_clock += usize::from(clock.is_some_and(|clock| clock.lead_in + clock.period > 1));
        for time in 0..40 {
            let here = random.i64(-2..=2);
            let coins = random.i64(0..3);
            let now = value(&expression, time, here, coins);
            assert!((range.low..=range.high).contains(&now.into()), "{text}");
            let richer = value(&expression, time, here, coins + 1);
            assert!(
                (richer <= now || trend.may_rise) && (richer >= now || trend.may_fall),
                "{text}"
            );
            if let Some(clock) = clock {
                let at = |time| value(&expression, time + i64::from(clock.lead_in), here, coins);
                assert_eq!(at(time), at(time + i64::from(clock.period)), "{text}");
            }
        }
    }
    assert!(with_a_clock > 150, "{with_a_clock}");
}

#[test]
fn the_time_must_repeat() {
    assert!(read("time + 1").unwrap().check_use_of_time().is_err());
    assert!(read("time * time % 2").unwrap().check_use_of_time().is_err());
    let clock = read("time / 3 % 2").unwrap().clock(&range_of).unwrap();
    assert_eq!((clock.lead_in, clock.period), (0, 6));
}
