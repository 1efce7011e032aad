//! Parsing GML's expressions, by precedence climbing.

use super::Parser;
use crate::gml::ast::{BinaryOperator, Expression};
use crate::gml::lexer::TokenKind;
use crate::limits;

/// Returns the operator that a token is, and its precedence. A higher one binds more tightly.
fn binary_operator(text: &str) -> Option<(BinaryOperator, u8)> {
    Some(match text {
        "??" | "^^" | "xor" => (BinaryOperator::Other, 1),
        "||" | "or" => (BinaryOperator::Or, 1),
        "&&" | "and" => (BinaryOperator::And, 2),
        // Inside an expression, GML takes `=` as a comparison.
        "==" | "=" => (BinaryOperator::Equal, 3),
        "!=" | "<>" => (BinaryOperator::NotEqual, 3),
        "<" => (BinaryOperator::Less, 3),
        "<=" => (BinaryOperator::LessOrEqual, 3),
        ">" => (BinaryOperator::Greater, 3),
        ">=" => (BinaryOperator::GreaterOrEqual, 3),
        "in" | "|" | "&" | "^" | "<<" | ">>" => (BinaryOperator::Other, 4),
        "+" => (BinaryOperator::Add, 5),
        "-" => (BinaryOperator::Subtract, 5),
        "*" => (BinaryOperator::Multiply, 6),
        "/" => (BinaryOperator::Divide, 6),
        "div" => (BinaryOperator::Quotient, 6),
        "%" | "mod" => (BinaryOperator::Remainder, 6),
        _ => return None,
    })
}

fn increment(operator: &str, target: Expression, gives_old_value: bool) -> Expression {
    let amount = if operator == "++" { 1.0 } else { -1.0 };
    Expression::Increment { target: target.into(), amount, gives_old_value }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Option<Expression> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.eat("?") {
                return Some(condition);
            }
            let if_true = parser.expression()?;
            parser.expect(":")?;
            Some(Expression::Conditional([condition, if_true, parser.expression()?].into()))
        })
    }

    /// Parses operands that are joined by operators which bind more tightly than `precedence`.
    fn binary(&mut self, precedence: u8) -> Option<Expression> {
        let mut left = self.operand()?;
        // Each operator makes the tree one level deeper.
        for _ in 0..limits::NESTING {
            // `"x" not in self` is one operator of two words.
            if self.continues_line() && self.eat("not") && self.peek() != "in" {
                return None;
            }
            let Some((operator, own_precedence)) = binary_operator(self.peek()) else {
                return Some(left);
            };
            if own_precedence <= precedence {
                return Some(left);
            }
            self.position += 1;
            left = Expression::Binary(operator, left.into(), self.binary(own_precedence)?.into());
        }
        None
    }

    /// Parses a value with the operators that come directly before and after it.
    pub(super) fn operand(&mut self) -> Option<Expression> {
        let prefix = self.peek();
        if !["-", "+", "!", "not", "~", "++", "--"].contains(&prefix) {
            let value = self.primary()?;
            return self.suffixes(value);
        }
        self.position += 1;
        let operand = self.nested(Self::operand)?;
        Some(match prefix {
            "-" => Expression::Negate(operand.into()),
            "+" => operand,
            "!" | "not" => Expression::Not(operand.into()),
            "++" | "--" => increment(prefix, operand, false),
            _ => Expression::Opaque,
        })
    }

    fn suffixes(&mut self, mut value: Expression) -> Option<Expression> {
        for _ in 0..limits::NESTING {
            let suffix = self.peek();
            // Without semicolons, what starts a line starts a statement.
            if !self.continues_line() || !["[", ".", "++", "--"].contains(&suffix) {
                return Some(value);
            }
            self.position += 1;
            value = match suffix {
                "[" => self.index(value)?,
                "." => {
                    self.primary()?;
                    Expression::Opaque
                }
                _ => increment(suffix, value, true),
            };
        }
        None
    }

    fn index(&mut self, array: Expression) -> Option<Expression> {
        // An accessor, as in `list[| 0]`, names the kind of collection.
        if ["@", "|", "?", "#"].contains(&self.peek()) {
            self.position += 1;
        }
        Some(match <[Expression; 1]>::try_from(self.list("]")?) {
            Ok([index]) => Expression::Index(array.into(), index.into()),
            Err(_) => Expression::Opaque,
        })
    }

    fn primary(&mut self) -> Option<Expression> {
        let token = self.next()?;
        Some(match (token.kind, token.text) {
            (TokenKind::Number, digits) => Expression::Number(digits.parse().ok()?),
            (TokenKind::HexNumber, digits) => {
                let digits = digits.trim_start_matches('$').trim_start_matches("0x");
                Expression::Number(u32::from_str_radix(digits, 16).ok()?.into())
            }
            (TokenKind::Text, quoted) => {
                let quoted = quoted.trim_start_matches('@');
                Expression::Text(quoted[1..quoted.len() - 1].into())
            }
            (TokenKind::Name, name) if self.eat("(") => {
                Expression::Call { name: name.into(), arguments: self.list(")")?, line: token.line }
            }
            (TokenKind::Name, name) => Expression::Name(name.into()),
            (_, "(") => {
                let inner = self.expression()?;
                self.expect(")")?;
                inner
            }
            (_, "[") => Expression::Array(self.list("]")?),
            (_, "{") => {
                self.skip_braces()?;
                Expression::Opaque
            }
            _ => {
                // The token may start the next statement, or close a block.
                self.position -= 1;
                return None;
            }
        })
    }

    /// Parses expressions with commas between them, up to a closing bracket.
    fn list(&mut self, closing_bracket: &str) -> Option<Vec<Expression>> {
        let mut items = Vec::new();
        while !self.eat(closing_bracket) {
            items.push(self.expression()?);
            if self.peek() != closing_bracket {
                self.expect(",")?;
            }
        }
        Some(items)
    }
}
