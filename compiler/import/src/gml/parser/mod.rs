//! A recursive descent parser of GML's statements. Expressions are in `expressions`.
//!
//! A script is never refused. A statement that cannot be read becomes [`StatementKind::Unreadable`],
//! and parsing goes on at the next line.

mod expressions;

use super::ast::{BinaryOperator, Case, Expression, Function, Script, Statement, StatementKind};
use super::lexer::{Token, TokenKind, tokenize};
use crate::limits;

pub(crate) fn parse(source: &str) -> Script {
    let tokens = tokenize(source);
    let mut script = Script { comments: tokens.comments, ..Script::default() };
    let code = extract_macros(&tokens.code, &mut script);
    // A function runs from its `#define` to the next one, and the script's own code comes first.
    let mut sections = code.split(|token| token.kind == TokenKind::Define);
    script.statements = Parser::new(sections.next().unwrap_or_default()).statements_to_end();
    for section in sections {
        script.functions.extend(Parser::new(section).function());
    }
    script
}

/// Adds each `#macro` line to the script, and returns the tokens of the other lines.
fn extract_macros<'s>(tokens: &[Token<'s>], script: &mut Script) -> Vec<Token<'s>> {
    let mut code = Vec::new();
    for line in tokens.chunk_by(|first, second| first.line == second.line) {
        match line {
            [keyword, name, value @ ..] if keyword.kind == TokenKind::Macro => {
                let value = Parser::new(value).expression().unwrap_or(Expression::Opaque);
                script.macros.insert(name.text.into(), value);
            }
            _ => code.extend(line),
        }
    }
    code
}

/// Each method that returns an `Option` returns `None` for a syntax error.
struct Parser<'t> {
    tokens: &'t [Token<'t>],
    position: usize,
    /// How many statements and expressions the next one is inside.
    depth: usize,
}

impl<'t> Parser<'t> {
    fn new(tokens: &'t [Token<'t>]) -> Parser<'t> {
        Parser { tokens, position: 0, depth: 0 }
    }

    /// Returns the text of the next token, or `""` at the end.
    fn peek(&self) -> &'t str {
        self.tokens.get(self.position).map_or("", |token| token.text)
    }

    fn is_at_end(&self) -> bool {
        self.position >= self.tokens.len()
    }

    /// Whether the next token is on the line of the one before it.
    fn continues_line(&self) -> bool {
        let pair = self.tokens.get(self.position.saturating_sub(1)..=self.position);
        matches!(pair, Some([previous, next]) if previous.line == next.line)
    }

    fn next(&mut self) -> Option<Token<'t>> {
        let token = *self.tokens.get(self.position)?;
        self.position += 1;
        Some(token)
    }

    /// Moves past the next token if it is `text`.
    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.position += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    fn name(&mut self) -> Option<String> {
        let token = self.next().filter(|token| token.kind == TokenKind::Name)?;
        Some(token.text.into())
    }

    /// Parses one level deeper, unless that is past the limit that protects the stack.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= limits::NESTING {
            return None;
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Moves past the `}` that closes a `{` which has just been read.
    fn skip_braces(&mut self) -> Option<()> {
        let mut open_count = 1;
        while open_count > 0 {
            match self.next()?.text {
                "{" => open_count += 1,
                "}" => open_count -= 1,
                _ => {}
            }
        }
        Some(())
    }

    fn function(&mut self) -> Option<(String, Function)> {
        let name = self.name()?;
        let mut parameters = Vec::new();
        if self.continues_line() && self.eat("(") {
            while !self.eat(")") {
                parameters.push(self.name()?);
                self.eat(",");
            }
        }
        Some((name, Function { parameters, body: self.statements_to_end() }))
    }

    fn statements_to_end(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        while !self.is_at_end() {
            statements.push(self.statement_or_skip());
        }
        statements
    }

    /// Parses a statement, or else skips to the end of the line that has the error. It moves past at
    /// least one token, and never goes back over one twice, so parsing takes linear time.
    fn statement_or_skip(&mut self) -> Statement {
        let start = self.position;
        let line = self.tokens[start].line;
        if let Some(statement) = self.statement() {
            return statement;
        }
        self.position = self.position.max(start + 1);
        while self.continues_line() {
            self.position += 1;
        }
        Statement { line, kind: StatementKind::Unreadable }
    }

    fn statement(&mut self) -> Option<Statement> {
        let line = self.tokens.get(self.position)?.line;
        let kind = self.nested(Self::statement_kind)?;
        while self.eat(";") {}
        Some(Statement { line, kind })
    }

    fn statement_kind(&mut self) -> Option<StatementKind> {
        let keyword = self.next()?.text;
        Some(match keyword {
            ";" => StatementKind::Block(Vec::new()),
            "{" => StatementKind::Block(self.block()?),
            "var" => self.declaration()?,
            "if" => self.if_statement()?,
            "for" => self.for_loop()?,
            "switch" => self.switch()?,
            "while" => {
                let condition = self.expression()?;
                StatementKind::While { condition, step: None, body: self.statement()?.into() }
            }
            "repeat" => {
                StatementKind::Repeat { count: self.expression()?, body: self.statement()?.into() }
            }
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            "exit" => StatementKind::Return(None),
            "return" if [";", "}", ""].contains(&self.peek()) => StatementKind::Return(None),
            "return" => StatementKind::Return(Some(self.expression()?)),
            "with" | "enum" => {
                self.expression()?;
                self.statement()?;
                StatementKind::Unreadable
            }
            _ => {
                self.position -= 1;
                self.assignment_or_call()?
            }
        })
    }

    fn block(&mut self) -> Option<Vec<Statement>> {
        let mut statements = Vec::new();
        while !self.eat("}") {
            if self.is_at_end() {
                return None;
            }
            statements.push(self.statement_or_skip());
        }
        Some(statements)
    }

    fn declaration(&mut self) -> Option<StatementKind> {
        let mut variables = Vec::new();
        loop {
            let name = self.name()?;
            let value = if self.eat("=") { Some(self.expression()?) } else { None };
            variables.push((name, value));
            if !self.eat(",") {
                return Some(StatementKind::Declare(variables));
            }
        }
    }

    fn if_statement(&mut self) -> Option<StatementKind> {
        let mut branches = Vec::new();
        loop {
            let condition = self.expression()?;
            self.eat("then");
            branches.push((condition, self.statement()?));
            if !self.eat("else") {
                return Some(StatementKind::If { branches, otherwise: None });
            }
            if !self.eat("if") {
                let otherwise = Some(self.statement()?.into());
                return Some(StatementKind::If { branches, otherwise });
            }
        }
    }

    fn for_loop(&mut self) -> Option<StatementKind> {
        self.expect("(")?;
        let start = self.statement()?;
        let condition = self.expression()?;
        self.eat(";");
        let step = if self.peek() == ")" { None } else { Some(self.statement()?.into()) };
        self.expect(")")?;
        let kind = StatementKind::While { condition, step, body: self.statement()?.into() };
        let line = start.line;
        Some(StatementKind::Block(vec![start, Statement { line, kind }]))
    }

    fn switch(&mut self) -> Option<StatementKind> {
        let subject = self.expression()?;
        self.expect("{")?;
        let mut cases = Vec::new();
        let mut body = Vec::new();
        while !self.eat("}") {
            if self.is_at_end() {
                return None;
            } else if self.eat("case") {
                cases.push(Case { label: Some(self.expression()?), start: body.len() });
                self.expect(":")?;
            } else if self.eat("default") {
                cases.push(Case { label: None, start: body.len() });
                self.expect(":")?;
            } else {
                body.push(self.statement_or_skip());
            }
        }
        Some(StatementKind::Switch { subject, cases, body })
    }

    fn assignment_or_call(&mut self) -> Option<StatementKind> {
        let target = self.operand()?;
        let operator = match self.peek() {
            "=" | ":=" => None,
            "+=" => Some(BinaryOperator::Add),
            "-=" => Some(BinaryOperator::Subtract),
            "*=" => Some(BinaryOperator::Multiply),
            "/=" => Some(BinaryOperator::Divide),
            "%=" => Some(BinaryOperator::Remainder),
            "&=" | "|=" | "^=" => Some(BinaryOperator::Other),
            _ => {
                let has_effect = matches!(
                    target,
                    Expression::Call { .. } | Expression::Increment { .. } | Expression::Opaque
                );
                return has_effect.then_some(StatementKind::Expression(target));
            }
        };
        self.position += 1;
        Some(StatementKind::Assign { target, operator, value: self.expression()? })
    }
}
