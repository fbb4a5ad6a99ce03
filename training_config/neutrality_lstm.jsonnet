// Neutral or emotional, by the second paper's LSTM. docs/configs.md says which settings are the paper's.
local env = import 'parts/environment.libsonnet';
local tables = import 'parts/tables.libsonnet';
local trainer = import 'parts/trainer.libsonnet';

tables() + {
  dataset_reader: { type: 'neutrality', neutral: env.neutral, match_lengths: !env.paper },
  validation_dataset_reader:: null,
  // A word that is met once stands for the unknown ones, which so get an embedding too.
  vocabulary: { min_count: { tokens: 2 } },
  model: { type: 'neutrality_lstm', embedding_dim: 512, hidden_size: 256 },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 32, sorting_keys: ['tokens'] } },
  trainer: trainer(epochs=30, lr=1e-3) + {
    patience: 4,
    optimizer: { type: 'dense_sparse_adam', lr: 1e-3 },
    learning_rate_scheduler: null,
  },
}
