package io.tidecube.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Each row of a user's Parquet file as a JSON object. One row group is in memory at a time. */
final class ParquetEvents implements EventFile {
  private static final JsonFactory JSON = new JsonFactory();

  private final String name;
  private final ParquetFileReader file;
  private final MessageType wanted;
  private final long rows;
  private final List<String> columns = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final ByteArrayOutputStream event = new ByteArrayOutputStream();
  private final JsonGenerator out;
  private @Nullable RecordReader<Group> group;
  private long groupEnd;
  private long row;

  private ParquetEvents(ParquetFileReader file, String name, List<ExpectedColumn> expected)
      throws IOException {
    this.name = name;
    this.file = file;
    rows = file.getRecordCount();
    out = JSON.createGenerator(event).setRootValueSeparator(null);
    wanted = choose(file.getFileMetaData().getSchema(), expected);
    file.setRequestedSchema(wanted);
  }

  static ParquetEvents open(Path path, String name, List<ExpectedColumn> expected) {
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(new ParquetCodecs())
            .usePageChecksumVerification(true)
            .build();
    try {
      ParquetFileReader file = ParquetFileReader.open(new LocalInputFile(path), options);
      try {
        return new ParquetEvents(file, name, expected);
      } catch (RuntimeException failure) {
        file.close();
        throw failure;
      }
    } catch (IOException | RuntimeException failure) {
      throw unreadable(name, failure);
    }
  }

  private MessageType choose(MessageType schema, List<ExpectedColumn> expected) {
    List<String> header = schema.getFields().stream().map(Type::getName).toList();
    List<Type> fields = new ArrayList<>();
    for (Type field : schema.getFields()) {
      Optional<String> column =
          expected.isEmpty()
              ? Optional.of(field.getName())
              : ExpectedColumn.named(field.getName(), header, expected).map(ExpectedColumn::name);
      if (column.isPresent()) {
        if (columns.contains(column.get())) {
          throw invalid(
              name + " has two columns named " + column.get() + ". Rename or remove one.");
        }
        columns.add(column.get());
        fields.add(field);
      }
    }
    for (ExpectedColumn column : expected) {
      if (!columns.contains(column.name())) {
        String near = Names.didYouMean(column.name(), header);
        if (column.required()) {
          throw invalid(
              name + " has no column " + column.name() + "." + near + " Add or rename it.");
        }
        notes.add("There is no column " + column.name() + ", so it is NULL." + near);
      }
    }
    return new MessageType(schema.getName(), fields);
  }

  @Override
  public byte @Nullable [] next() {
    if (row == rows) {
      return null;
    }
    try {
      event.reset();
      out.writeStartObject();
      if (!columns.isEmpty()) {
        Group values = read();
        for (int field = 0; field < columns.size(); field++) {
          ParquetJson.writeField(out, columns.get(field), values, field);
        }
      }
      out.writeEndObject();
      out.flush();
      row++;
      return event.toByteArray();
    } catch (IOException | RuntimeException failure) {
      throw unreadable(name, failure);
    }
  }

  private Group read() throws IOException {
    while (group == null || row == groupEnd) {
      PageReadStore pages = file.readNextRowGroup();
      groupEnd += pages.getRowCount();
      group =
          new ColumnIOFactory(file.getFileMetaData().getCreatedBy())
              .getColumnIO(wanted, file.getFileMetaData().getSchema())
              .getRecordReader(pages, new GroupRecordConverter(wanted));
    }
    return group.read();
  }

  @Override
  public long line() {
    return row;
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  double progress() {
    return (double) row / (double) Math.max(1, rows);
  }

  void close() {
    try {
      file.close();
    } catch (IOException failure) {
      throw unreadable(name, failure);
    }
  }

  private static TidecubeException invalid(String message) {
    return new TidecubeException(ErrorCode.INVALID_VALUE, message);
  }

  private static TidecubeException unreadable(String name, Exception failure) {
    if (failure instanceof TidecubeException known) {
      return known.code() == ErrorCode.NOT_SUPPORTED
          ? invalid(name + " " + known.getMessage())
          : known;
    }
    return new TidecubeException(
        ErrorCode.INVALID_VALUE,
        "Cannot read "
            + name
            + " as Parquet: it is cut short, damaged or encrypted. Export it again.",
        failure);
  }
}
