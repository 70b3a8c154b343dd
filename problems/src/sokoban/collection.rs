//! Collections of levels as people publish them: text with titles and comments, or XML.

use super::Board;
use super::run_length::expand;
use crate::BadInput;

const FLOOR: &[u8] = b" -_";
/// With the letters that `.sok` files may have for the player and the boxes.
const CELLS: &[u8] = b"#@+$*. -_pPbB";
/// A row that grows past this is wider than any board.
const LONGEST_EXPANSION: usize = 1 << 20;
const MOST_ENTITIES: usize = 100;
const EXPANDED_BYTES: usize = 16 << 20;
/// This limits the cells of all boards together, since run lengths can make huge boards from a small file.
const MOST_CELLS: usize = 1 << 26;

/// Rows that follow each other, and the line of the first.
type Block = (usize, Vec<u8>);

/// The levels of a `.sok`, `.xsb`, `.txt` or `.slc` file, in order. There are none if it is no collection.
pub fn collection(bytes: &[u8]) -> Result<Vec<Board>, BadInput> {
    let is_xml = bytes.trim_ascii_start().starts_with(b"<");
    let blocks = if is_xml { xml_blocks(&String::from_utf8_lossy(bytes))? } else { text_blocks(bytes)? };
    let mut boards = Vec::new();
    let mut cells = 0;
    // A line of `#` between levels is no level.
    let is_level = |(_, block): &Block| is_xml || block.iter().any(|cell| b"@+$*".contains(cell));
    for (line, block) in blocks.into_iter().filter(is_level) {
        let level = boards.len() + 1;
        let board =
            Board::parse(&block).map_err(|cause| bad_input!("level {level}, from line {line}: {cause}"))?;
        cells += board.width() * board.height();
        if cells > MOST_CELLS {
            return Err(too_large());
        }
        boards.push(board);
    }
    Ok(boards)
}

fn text_blocks(bytes: &[u8]) -> Result<Vec<Block>, BadInput> {
    let mut blocks = Vec::<Block>::new();
    let mut is_in_block = false;
    let mut is_in_comment = false;
    let mut size = 0;
    let mut lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        let word = line.trim_ascii_start().to_ascii_lowercase();
        // Only a comment that is closed can hold a board. Others end with their line.
        is_in_comment = match is_in_comment {
            true => !is_comment_end(&word),
            false => {
                word == b"comment:"
                    && lines.clone().take(1000).any(|(line, _)| is_comment_end(&line.to_ascii_lowercase()))
            }
        };
        let is_within = is_in_block && lines.peek().is_some_and(|(next, _)| is_row(next));
        // Between two rows, an empty one is written as floor, and a mistyped one must not split the board.
        let belongs = is_within
            && (word.starts_with(b"#") || (!line.is_empty() && line.iter().all(|cell| FLOOR.contains(cell))));
        if is_in_comment || !(is_row(line) || belongs) {
            is_in_block = false;
            continue;
        } else if !std::mem::replace(&mut is_in_block, true) {
            blocks.push((number, Vec::new()));
        }
        let row = rows(line);
        size += row.len();
        if size > MOST_CELLS {
            return Err(too_large());
        }
        blocks.last_mut().into_iter().for_each(|(_, block)| block.extend(&row));
    }
    Ok(blocks)
}

fn is_comment_end(line: &[u8]) -> bool {
    [b"comment-end", b"comment_end"].iter().any(|end| line.trim_ascii_start().starts_with(*end))
}

/// A row begins and ends with a wall or a box on a goal, which tells it from a title such as `#12`.
fn is_row(line: &[u8]) -> bool {
    let mut solid =
        line.iter().filter(|cell| !FLOOR.contains(cell) && !cell.is_ascii_digit() && !b"()|".contains(cell));
    let is_edge = |cell: Option<&u8>| cell.is_some_and(|cell| b"#*B".contains(cell));
    line.contains(&b'#')
        && !line.last().is_some_and(u8::is_ascii_digit)
        && solid.clone().all(|cell| CELLS.contains(cell))
        && is_edge(solid.clone().next())
        && is_edge(solid.next_back())
}

/// The rows that a line stands for, in the usual characters.
fn rows(line: &[u8]) -> Vec<u8> {
    let expanded = is_row(line).then(|| expand(line, LONGEST_EXPANSION).ok()).flatten();
    let usual = |&cell: &u8| match cell {
        b'-' | b'_' => b' ',
        b'|' => b'\n',
        b'p' => b'@',
        b'P' => b'+',
        b'b' => b'$',
        b'B' => b'*',
        other => other,
    };
    expanded.as_deref().unwrap_or(line).iter().map(usual).chain([b'\n']).collect()
}

/// Refuses entities that could expand to far more than any collection holds.
fn check_entities(text: &str) -> Result<(), BadInput> {
    let values = text.match_indices("<!ENTITY").filter_map(|(start, _)| {
        let value = &text[start + text[start..].find(['"', '\''])?..];
        Some(value[1..].split(&value[..1]).next().unwrap_or_default())
    });
    let values: Vec<&str> = values.take(MOST_ENTITIES + 1).collect();
    let is_nested = values.iter().any(|value| value.matches('&').count() > value.matches("&#").count());
    let longest = values.iter().map(|value| value.len()).max().unwrap_or(0);
    let expanded = longest.saturating_mul(text.matches('&').count());
    if is_nested || values.len() > MOST_ENTITIES || expanded > EXPANDED_BYTES {
        return Err(bad_input!(
            "its XML entities are past the limit: at most {MOST_ENTITIES}, none within another, and 16 MiB when expanded"
        ));
    }
    Ok(())
}

fn xml_blocks(text: &str) -> Result<Vec<Block>, BadInput> {
    check_entities(text)?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| bad_input!("it is not well-formed XML: {error}"))?;
    let mut line = 1;
    let mut counted = 0;
    let levels = document.descendants().filter(|node| node.has_tag_name("Level")).map(|level| {
        let start = level.range().start.max(counted);
        line +=
            document.input_text().as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        let lines = level.children().filter(|node| node.has_tag_name("L"));
        let rows = lines.map(|row| row.text().unwrap_or_default().replace(['-', '_'], " ") + "\n");
        (line, rows.collect::<String>().into_bytes())
    });
    let levels: Vec<Block> = levels.collect();
    if levels.is_empty() { Err(bad_input!("it has no <Level>")) } else { Ok(levels) }
}

fn too_large() -> BadInput {
    bad_input!("its levels are past the limit of {MOST_CELLS} cells in all")
}
